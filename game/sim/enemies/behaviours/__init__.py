"""One module per behaviour that an enemy attack can combine. `registry` lists them."""
