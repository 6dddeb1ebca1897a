"""Checks, in code, of SQL that a model wrote. Their findings go back to it for repair.

They look for wrong answers. Access is the gateway's job alone.
"""
