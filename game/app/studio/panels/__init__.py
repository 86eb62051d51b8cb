"""One module per tab, and their component views."""
