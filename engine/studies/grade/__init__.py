"""How hard is each deal?"""
