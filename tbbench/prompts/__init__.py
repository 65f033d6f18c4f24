"""The text that a model is shown, one module for each benchmark."""
