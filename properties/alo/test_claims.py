from verify import claim_tests

test_claim = claim_tests(".")
