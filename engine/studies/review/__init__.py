"""Why was a game lost: bad luck or bad play, and at which move?"""
