"""How fast the service is, beside its peers and as it grows: python -m bench.speed --help"""
