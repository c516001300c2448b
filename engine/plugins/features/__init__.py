"""Features that users write as plain functions, and that run at compiled speed."""
