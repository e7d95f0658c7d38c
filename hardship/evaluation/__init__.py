"""How good a screening is. Everything that comes out describes groups, in plain values ready for JSON."""
