"""The card language: decks compile to programs, and executing a program produces a tree of shots."""
