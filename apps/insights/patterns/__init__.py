"""What goes with hardship."""
