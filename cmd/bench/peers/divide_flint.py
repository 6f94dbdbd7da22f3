# Seconds for FLINT's dense division of Fateman's product, which python-flint does not offer; check = terms.
# Usage: divide_flint.py POWER
import ctypes
import sys
import time
from common import arg

lib = ctypes.CDLL(sys.prefix + "/lib/libflint.so")
ctx, f, g, product, quotient = (ctypes.create_string_buffer(4096) for _ in range(5))
lib.fmpz_mpoly_ctx_init(ctx, ctypes.c_long(4), 0)  # 0 is lex order
for p in f, g, product, quotient:
    lib.fmpz_mpoly_init(p, ctx)
text = f"(1+x1+x2+x3+x4)^{arg(1, 20)}"
assert lib.fmpz_mpoly_set_str_pretty(f, text.encode(), None, ctx) == 0
assert lib.fmpz_mpoly_set_str_pretty(g, (text + "+1").encode(), None, ctx) == 0
lib.fmpz_mpoly_mul(product, f, g, ctx)
start = time.perf_counter()
status = lib.fmpz_mpoly_divides_array(quotient, product, f, ctx)
seconds = time.perf_counter() - start
assert status == 1 and lib.fmpz_mpoly_equal(quotient, g, ctx)
print(f"seconds={seconds:.5f} {lib.fmpz_mpoly_length(quotient, ctx)}")
