"""Text and numbers for LaTeX, in forms that pdflatex takes with no package."""

import math
import unicodedata

from msresearch.runs._text import rounded

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
} | {char: "\\" + char for char in "%&#_${}"}

_GREEK = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ε": "varepsilon",
    "ζ": "zeta",
    "η": "eta",
    "θ": "theta",
    "ι": "iota",
    "κ": "kappa",
    "λ": "lambda",
    "μ": "mu",
    "ν": "nu",
    "ξ": "xi",
    "π": "pi",
    "ρ": "rho",
    "σ": "sigma",
    "τ": "tau",
    "υ": "upsilon",
    "φ": "varphi",
    "χ": "chi",
    "ψ": "psi",
    "ω": "omega",
}
_MATH_COMMANDS = (
    _GREEK
    | {letter: _GREEK[letter.lower()].removeprefix("var").title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
    | {"≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "∞": "infty", "∆": "Delta", "√": "surd"}
)
_KNOWN_TO_LATEX = "ßæÆœŒøØłŁ×÷±°µ·–—‘’“”…½¼¾"
_KNOWN_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030c\u0327"  # As in à, á, â, ã, ä, č and ç.


def latex_text(text: str) -> str:
    """Escape text, so that LaTeX prints it as it stands. What it cannot print reads as [U+4E2D].

    >>> print(latex_text("Δ3BV, in %"))
    \\ensuremath{\\Delta}3BV, in \\%
    """
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def latex_number(number: str) -> str:
    """Write a rounded number for LaTeX's math mode."""
    digits, _, power = number.replace("inf", r"\infty").partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits


def latex_estimate(value: float, low: float, high: float) -> str:
    """Write a number with its margins, rounded to its interval."""
    if math.isinf(high - low):
        return rf"${latex_number(f'{value:.3g}')} \pm \infty$"
    shown, below, above = (
        latex_number(rounded(number, low, high, like=value)[0])
        for number in (value, value - low, high - value)
    )
    if low and below == shown:  # The margin would read as reaching 0.
        shown, first, last = map(latex_number, rounded(value, low, high))
        return rf"${shown}\ [{first}, {last}]$"
    if below == above:
        return rf"${shown} \pm {above}$"
    return f"${{{shown}}}^{{+{above}}}_{{-{below}}}$"


def _character(char: str) -> str:
    if char in _SPECIAL:
        return _SPECIAL[char]
    if char.isspace():  # A blank line would end the paragraph inside a caption.
        return " "
    if char in _MATH_COMMANDS:
        return rf"\ensuremath{{\{_MATH_COMMANDS[char]}}}"
    if char == "−":
        return r"\ensuremath{-}"
    if unicodedata.decomposition(char).startswith("<super>"):
        return rf"\textsuperscript{{{latex_text(unicodedata.normalize('NFKC', char))}}}"
    if (char.isascii() and char.isprintable()) or char in _KNOWN_TO_LATEX:
        return char
    parts = unicodedata.normalize("NFD", char)  # A letter, and its accents.
    if len(parts) == 2 and parts[0].isascii() and parts[1] in _KNOWN_ACCENTS and char < "ƀ":
        return char
    return f"{{[U+{ord(char):04X}]}}"
