"""fft.py N finds the chance of being ahead after N hands of bench/poker.odds in doubles, with no
bound on the error. It prints the answer, and the seconds that the transforms alone took."""

# mypy: disable-error-code=import

import sys
import time

import numpy

PAYS = [800, 50, 25, 9, 6, 4, 3, 2, 1, 0]
WAYS = [493512264, 2178883296, 47093167764, 229475482596, 219554786160, 223837565784,
        1484003070324, 2576946164148, 4277372890968, 10872274993896]

hands = int(sys.argv[1])
began = time.perf_counter()
chances = numpy.zeros(1 << (2 * hands + 30000).bit_length())
chances[PAYS] = numpy.array(WAYS) / sum(WAYS)
ahead = numpy.fft.irfft(numpy.fft.rfft(chances) ** hands)[hands + 1:].sum()
print(ahead, time.perf_counter() - began)
