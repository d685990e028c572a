"""The five parameters of a face, from its overburden and from any number of stations."""
