// The address holds the problem: #VIEW/VERSION/STATE, where STATE is JSON in URL-safe Base64.

const VERSION = "1";

export function addressOf(name, state) {
  const bytes = new TextEncoder().encode(JSON.stringify(state));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${name}/${VERSION}/${base64.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "")}`;
}

export function readAddress(hash) {
  const [name, version, code] = hash.slice(1).split("/");
  if (!version) return { name, state: null };
  if (version !== VERSION) {
    return { name, state: null, fault: "This address comes from another version of zerosum." };
  }
  try {
    const binary = atob(code.replace(/-/g, "+").replace(/_/g, "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return { name, state: JSON.parse(new TextDecoder().decode(bytes)) };
  } catch {
    return { name, state: null, fault: "The problem in this address is cut short or damaged." };
  }
}

/** A shape is a type's name, a Set of values, [shape], or an object whose keys may be absent. */
export function fits(value, shape) {
  if (typeof shape === "string") return typeof value === shape;
  if (shape instanceof Set) return shape.has(value);
  if (Array.isArray(shape)) return Array.isArray(value) && value.every((v) => fits(v, shape[0]));
  return (
    value?.constructor === Object &&
    Object.entries(value).every(([key, v]) => Object.hasOwn(shape, key) && fits(v, shape[key]))
  );
}
