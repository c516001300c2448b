from pauchok.engine.plugins.classes.imports import pickled_with_code

__all__ = ["pickled_with_code"]
