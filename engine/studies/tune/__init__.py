"""Which weights suit a player best?"""
