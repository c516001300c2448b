from pauchok.reports.stepper.page import drawing, frames

__all__ = ["drawing", "frames"]
