"""The study page: a thin face on the library, served on this computer alone."""
