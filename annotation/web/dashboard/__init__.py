"""Can the dataset be trusted, and when will it be done?"""
