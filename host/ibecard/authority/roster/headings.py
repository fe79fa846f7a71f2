"""What a column's heading says, in the languages of the usual exports."""

import re
import unicodedata

_MAIL = (
    "e?mail|e?mailadres|smtp|courriel|mel|messagerie|correo|correio|e?post|posta|eposta"
    "|почта|почты|(?:电子)?邮[箱件](?:地址)?|e?メール(?:アドレス)?|이메일"
)
_SIGN_IN = (
    "user|principal|upn|login|logon|sign|in|account|benutzer|prinzipal|anmelde|utilisateur|usuario"
    "|identifiant|contact|kontakt|recipient|name|nom|nombre|id"
)
_NEUTRAL = (
    "address|adresse?|adres|primary|main|work|business|company|corporate|office|employee|staff"
    "|member|person|student|value|required|read|only|1|primare?|haupt|geschaftliche?|dienstliche?"
    "|firmen|principale|professionnel(?:le)?|electronique|electronico|eletronico|elettronica"
    "|direccion|indirizzo|endereco|de|di|d|электронная|электронной|эл|адрес"
)
_OWN_ADDRESS = re.compile(f"(?:{_MAIL}|{_SIGN_IN}|{_NEUTRAL})+")


def key(heading: str) -> str:
    """A heading without case, accents and punctuation. An address is never one."""
    if "@" in heading or len(heading) > 60:
        return ""
    plain = re.sub("[\u0300-\u0305\u0307-\u036f]", "", unicodedata.normalize("NFKD", heading))
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", plain).lower())


def says_own_address(heading: str) -> bool:
    """Any word that we do not know may say whose it is instead: a manager's, or for recovery."""
    return bool(_OWN_ADDRESS.fullmatch(key(heading)))


def says_mail(heading: str) -> bool:
    return bool(re.search(_MAIL, key(heading)))
