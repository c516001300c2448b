"""Is a site's shuffle fair?"""
