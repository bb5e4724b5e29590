/* clkiln/opencl_as_cuda, in C++: literals such as 1.5h.
 *
 * They are read from their digits, since to pass through a double would round twice. */

namespace __kiln
{

/* A floating literal, whose digits are decimal or, if it is hexadecimal, binary. */
struct numeral {
    const char *text;
    bool is_hex;
    int count = 0; /* of characters that are digits */
    int dot = -1;  /* how many of them come before it */
    int exponent = 0;
    bool is_floating = false;

    constexpr numeral(const char *all) : text(all), is_hex(all[0] == '0' && (all[1] | 32) == 'x')
    {
        text += 2 * is_hex;
        const char *at = text;
        for (; *at && (*at | 32) != (is_hex ? 'p' : 'e'); at++)
            *at == '.' ? dot = count : count++;
        is_floating = *at || dot >= 0;
        dot = dot < 0 ? count : dot;
        const int sign = *at && at[1] == '-' ? -1 : 1;
        for (; *at; at++)
            if (*at >= '0' && *at <= '9' && exponent < 1000000)
                exponent = 10 * exponent + (*at - '0');
        exponent *= sign;
    }

    /* Counted from the first; there are zeros on both sides. */
    constexpr int digit(int i) const
    {
        const int place = is_hex ? i / 4 : i;
        if (i < 0 || place >= count)
            return 0;
        const char c = text[place + (place >= dot)];
        const int value = c <= '9' ? c - '0' : (c | 32) - 'a' + 10;
        return is_hex ? value >> (3 - i % 4) & 1 : value;
    }

    /* Rounding changes only at multiples of 2^-25, so all values between two of them are alike. */
    constexpr double stand_in() const
    {
        const int base = is_hex ? 2 : 10, end = is_hex ? 4 * count : count;
        int point = (is_hex ? 4 * dot : dot) + exponent;
        point = point < -30 ? -30 : point > end + 20 ? end + 20 : point;
        long whole = 0, fraction = 0;
        bool has_rest = false;
        for (int i = 0; i < point && whole < 65536; i++)
            whole = whole * base + digit(i);
        for (int i = end - 1; i >= point; i--) {
            fraction += long(digit(i)) << 25;
            has_rest |= fraction % base != 0;
            fraction /= base;
        }
        return whole + (2 * fraction + has_rest) * 0x1p-26;
    }
};

template <char... Characters> constexpr int __kiln_literal_bits()
{
    const char text[sizeof...(Characters) + 1] = {Characters..., 0};
    const numeral number(text);
    const double value = number.stand_in();
    return !number.is_floating ? -1 : value == 0 ? 0 : __kiln_encoded(value, to_even);
}

template <int Bits> constexpr half __kiln_half_literal()
{
    static_assert(Bits >= 0, "a half literal needs a point or an exponent");
    return __kiln_half(Bits);
}

} // namespace __kiln

namespace __kiln_opencl
{

template <char... Characters> constexpr half operator""h()
{
    return __kiln_half_literal<__kiln_literal_bits<Characters...>()>();
}
template <char... Characters> constexpr half operator"" H()
{
    return __kiln_half_literal<__kiln_literal_bits<Characters...>()>();
}

} // namespace __kiln_opencl
