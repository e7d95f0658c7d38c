"""How well screening does on real data. docs/accuracy.md has the figures."""
