"""The scalar steps, constants and small matrix identities of the ALO paper, decided symbolically."""
