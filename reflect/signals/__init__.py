"""Recognisers for evidence that something was taught or learned."""
