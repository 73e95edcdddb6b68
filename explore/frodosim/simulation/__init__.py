"""Running one operation on the model, and checking its bytes."""
