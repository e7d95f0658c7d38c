def register() -> None:
    """Make the office's imports known."""
