"""The look of GHOUL!"""
