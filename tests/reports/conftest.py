import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("PAUCHOK_NEEDS_BROWSER"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        # Chromium's sandbox cannot start under root, which CI runs as.
        launched = driver.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)
        yield launched
        launched.close()
