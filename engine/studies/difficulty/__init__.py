"""How hard is each game, and is what people say of it true?"""
