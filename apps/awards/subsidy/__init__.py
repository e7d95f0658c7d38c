"""The quiet meal subsidy: monthly, from card data, and on no notice."""
