"""What users bring: their classes, features and TOML players, and the text that names them."""
