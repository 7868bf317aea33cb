"""Random programs that carry their own meaning, in Python and NumPy.

Each step of the generator writes an op as text, and with it a function that computes what MLIR
defines that op to give. Nothing here reads IR or calls Logos, so a fault that every target shares
still shows. All results are exact: floats are summed only where they are small whole numbers.
"""
