"""Key generation and encapsulation of FrodoKEM-640 on any A, sharing nothing with the model."""

import hashlib

import numpy as np

N = 640
CDF = [4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766, 32767]


def shake(data, length):
    return hashlib.shake_128(data).digest(length)


def le16(*numbers):
    return np.array(numbers, "<u2").tobytes()


def matrix(data):
    return np.frombuffer(data, "<u2")[: N * N].reshape(N, N).astype(np.int64)


def standard_a(seed):
    return matrix(b"".join(shake(le16(i) + seed, 2 * N) for i in range(N)))


def chunked_a(seed):
    chunks = ((i, j, min(84, N - j)) for i in range(N) for j in range(0, N, 84))
    return matrix(b"".join(shake(le16(i, j) + seed, 2 * count) for i, j, count in chunks))


def trivium(key, ivs, length):
    """`length` bytes of keystream for each IV. A register is kept as all that ever entered it."""
    start, warm = 111, 111 + 1152
    a, b, c = np.zeros((3, warm + 8 * length + 64, len(ivs)), np.uint8)
    for register, seeds in ((a, [key] * len(ivs)), (b, ivs)):
        octets = np.array([list(seed) for seed in seeds], np.uint8).T
        register[start - 80 : start] = np.unpackbits(octets, axis=0, bitorder="little")
    c[:3] = 1
    out = np.zeros_like(a)
    for t in range(start, warm + 8 * length, 64):

        def s(register, cell, t=t):
            return register[t - cell : t - cell + 64]

        t1, t2, t3 = s(a, 66) ^ s(a, 93), s(b, 69) ^ s(b, 84), s(c, 66) ^ s(c, 111)
        out[t : t + 64] = t1 ^ t2 ^ t3
        a[t : t + 64] = t3 ^ (s(c, 109) & s(c, 110)) ^ s(a, 69)
        b[t : t + 64] = t1 ^ (s(a, 91) & s(a, 92)) ^ s(b, 78)
        c[t : t + 64] = t2 ^ (s(b, 82) & s(b, 83)) ^ s(c, 87)
    return np.packbits(out[warm : warm + 8 * length].T, axis=1, bitorder="little")


def trivium_a(seed, cores):
    turns = -(-N * N // (2 * cores))
    streams = trivium(seed[:10], [seed[10:] + le16(core, 0) for core in range(cores)], 4 * turns)
    return matrix(streams.reshape(cores, turns, 4).transpose(1, 0, 2).tobytes())


def sample(domain, seed, count):
    random = np.frombuffer(shake(bytes([domain]) + seed, 2 * count), "<u2")
    return np.searchsorted(CDF, random >> 1) * np.where(random & 1, -1, 1)


def pack(entries):
    return np.packbits(entries.reshape(-1, 1) >> np.arange(14, -1, -1) & 1).tobytes()


def exchange(make_a, keygen_randomness, encaps_randomness):
    """pk, sk, ct and ss of the salted scheme."""
    s, seed_se, z = keygen_randomness[:16], keygen_randomness[16:48], keygen_randomness[48:]
    seed_a = shake(z, 16)
    a = make_a(seed_a)
    secret, error = np.split(sample(0x5F, seed_se, 16 * N), 2)
    b = a @ secret.reshape(8, N).T + error.reshape(N, 8)
    pk = seed_a + pack(b)
    sk = s + pk + secret.astype("<i2").tobytes() + shake(pk, 16)

    u, salt = encaps_randomness[:16], encaps_randomness[16:]
    seeds = shake(shake(pk, 16) + u + salt, 48)
    left, first, second = np.split(sample(0x96, seeds[:32], 16 * N + 64), [8 * N, 16 * N])
    left = left.reshape(8, N)
    message = np.array([(int.from_bytes(u, "little") >> 2 * i & 3) << 13 for i in range(64)])
    ct = pack((left @ a).ravel() + first) + pack((left @ b).ravel() + second + message) + salt
    return pk, sk, ct, shake(ct + seeds[32:], 16)
