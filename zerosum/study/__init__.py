"""The study aid: worked solutions as data, their renderers, pictures and exercises."""
