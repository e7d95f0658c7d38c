"""How fast AidPortal is, beside the usual tools. See docs/speed.md."""
