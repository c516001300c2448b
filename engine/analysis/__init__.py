"""The honest chance of a win in any position, from the expert's network. It sees only views."""
