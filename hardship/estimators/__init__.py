"""The papers' methods as scikit-learn estimators. Import them from `hardship`."""
