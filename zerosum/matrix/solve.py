"""The one place that checks a matrix, chooses a method, certifies the result and falls back."""
