"""Writes FLINT's factorisations of seeded products:   python factors.py SEED COUNT > factors.txt

A line has a polynomial, its constant, and then each factor and its multiplicity, separated by ";"."""
import math, random, sys
import flint

R, Z = random.Random(int(sys.argv[1])), flint.fmpz_poly
ring = flint.fmpz_mpoly_ctx.get(list("xyzuvw"), "lex")
x, y, z = ring.gens()[:3]


def at(f, value): return sum((int(c) * value**e for e, c in enumerate(f.coeffs())), ring.constant(0))
def text(f): return str(f).replace(" ", "")


def sparse(among, terms, degree, bits):
    def term(): return R.choice((-1, 1)) * R.randrange(1, 2**bits) * math.prod((v**R.randint(0, degree) for v in among), start=ring.constant(1))
    return sum(term() for _ in range(terms)) or ring.constant(1)


def random_product():
    among, bits = ring.gens()[:R.choice((1, 1, 2, 2, 3, 4, 6))], R.choice((1, 1, 3, 8, 70))
    def small(among): return sparse(among, R.randint(2, 4), R.choice((1, 2, 3)) if len(among) > 1 else R.choice((3, 12)), bits)
    lead = [small(among[1:]), sparse(among[1:], 2, 1, 1), ring.constant(R.choice((6, 12, 30)))]
    def awkward(): return R.choice(lead)**R.randint(1, 2) * R.choice(lead) * x**2 + small(among[1:]) * x + R.choice(lead) * R.choice(among)**(len(among) > 1)
    def cyclotomic(): return at(Z.cyclotomic(R.randint(1, 40 if len(among) == 1 else 8)), R.choice((x, x + 1, 2 * x, x * among[-1], x - among[-1]**2)))
    def radicals(): return at(Z.swinnerton_dyer(R.randint(1, 4 if len(among) == 1 else 2)), x + R.randint(-1, 1) * among[-1]**2)
    def square_difference(): return sparse(among, 2, 1, 2)**2 - R.choice(among) * R.randint(1, 5)
    kinds = [lambda: small(among)] * 4 + [lambda: small(among[1:]), awkward, awkward, cyclotomic, radicals, square_difference]
    parts = [(R.choice(kinds)(), R.choice((1, 1, 1, 1, 2, 3))) for _ in range(R.randint(1, 6 if len(among) == 1 else 3))]
    return [(f, m) for f, m in parts if f]


named = [[x**n + c] for n in (12, 64, 105) for c in (-1, 1)] + [[at(Z.swinnerton_dyer(k), x)] for k in (3, 5, 6)] + [
    [at(Z.swinnerton_dyer(4), x + k) for k in (0, 1, 2)], [at(Z.chebyshev_t(60), x)], [(x + 1)**48 - 1], [x**48 - 2**24],
    [x**4 + 4 * y**4], [x**12 - y**18], [x**3 + y**3 + z**3 - 3 * x * y * z], [(x + y + z + 1)**6 + k for k in (1, 2)],
    [x - k for k in range(1, 31)], [x**4 - 2 * (y + z) * x**2 + (y - z)**2], [65537 * x**2 + x + 65539, x**3 + 65543]]
for parts in [[(f, 1) for f in fs] for fs in named] + [random_product() for _ in range(int(sys.argv[2]))]:
    p = math.prod((f**m for f, m in parts), start=ring.constant(1))
    if len(p) > 3000: continue
    if p.degrees()[1:] == (0,) * 5:
        constant, factors = Z([p[(e, 0, 0, 0, 0, 0)] for e in range(p.degrees()[0] + 1)]).factor()
        factors = [(at(f, x), m) for f, m in factors]
    else:
        constant, factors = flint.fmpq_mpoly_ctx.get(ring.names(), "lex").from_dict(p.to_dict()).factor()
    print("*".join(f"({text(f)})^{m}" for f, m in parts) or 1, constant, *(f"{text(f)};{m}" for f, m in factors), sep=";", flush=True)
