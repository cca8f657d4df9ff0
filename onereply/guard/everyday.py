"""Words that are no name even with a capital, as in a heading or at the start of a sentence."""

from babel import Locale

from onereply.guard.text import fold, words

_ENGLISH = """
a about above absolutely actually additional additionally address after afternoon again agent all already also
alright alternatively am amount an and another answer any anyone anything apologies appointment are arrival as
assistant at availability available awesome back balance basic be because before below best birth birthday book
booking both breakdown business but by bye call can cancel cancellation card care cash certainly change charge
chat check checked checking child choice choose class click clinic code company confirm confirmation confirmed
contact cost could credit current currently customer date day dear debit delivery departure deposit description
desk detail did difference discount do doctor does done due duration each early either else email end enjoy estimated
evening every everyone everything excellent extra fee feel final fine first flight following for four free from front full
get gift give glad go good goodbye got great had happy has have he hello help her here hey hi his holiday home hope hour
how however id if important in included info information instead insurance is it item just kind last late later let
like link list ll location looking main many may maybe me member menu merry message method might more morning most much
my name need neither new next night no none nope not note nothing now number of off office oh ok okay on once one online
only open opening option or order original other otherwise our out outbound over paid parking patient pay payment pending
per perfect person phone plan please plus policy price product question quick re ready reception reference refund regards
regular remaining reply request reservation response result return right round sadly same savings schedule scheduled
second see selected service she shipping should since sir madam slot so some someone something sorry staff standard start
status step still stop subtotal summary support sure take tax team term test thank that the their them then there these
they third this those three ticket time to total travel treatment trip try two type unfortunately until up update
updated us use user ve version very visit wait want was way we website week weekend welcome well were what when where
whether which while who why will with without wonderful would year yes yet you your
accessories account add affected alpha anyway approved arrive arrives baggage bag beta billing black blue board bot bottom
brand breakfast brown cabin cancelled canceled capacity category certificate city coffee color colour complete completed
condition congratulations consequently consultation continue cool correct coverage decline default degree delivered
departs destination dinner direct down draft echo economy entry error exchange fallback family fare fast feature
finally furthermore given good goodnight green guest health hmm image important indeed input issue kindly large layover
leg lunch material meanwhile medium membership moreover music nevertheless news nice nonstop noted notice origin
output overall overview passenger paypal persona photo please pong possible prefer premium previous primary problem
processed purchase quantity question reason receipt received record red reminder repeat report review room route
search seat secondary segment select send set shipped size slow small sold sounds special sport state store style
success switch system tenant text therefore thing though thus tip tool top tracking turn understood upgrade value
variant voice voucher warning water weather white world wow yeah yellow yep
"""
_PORTUGUESE = """
a agenda agendamento agora ainda ajuda alguem amanha ao aqui as atencao atendimento ate avaliacao bem boa bom
cancelamento cartao certo claro cliente clinica com como confirmacao consulta credito da data de debito desculpe detalhe
dia dinheiro disponiveis disponivel do duracao e ela ele em endereco entao equipe essa esse esta estacionamento este eu
favor feliz gente hoje horario infelizmente isso isto ja local mas meu minha muito na nada nao ninguem no noite nome nos
nossa nosso novo o obrigada obrigado observacao oi ola onde opcao opcoes otimo ou pagamento para pedido perfeito pode por
posso prazo preco profissional pronto qual qualquer quando que quem recepcao reserva resumo se sem servico seu sim sua
tambem tarde tem temos todo tudo um uma unidade valor vindo vinda voce
"""
_SPANISH = """
ahora al alguien aqui ayuda bienvenida bienvenido buena bueno cita con cual cuando del detalle direccion disponible donde
duracion efectivo el ella en equipo es eso esto fecha gracias hay hola hora hoy la las le listo lo los manana mi nadie
noche nombre nuestra nuestro opcion opciones pago perfecto pero precio profesional puede quien recepcion resumen servicio
si su tambien tarjeta tenemos tiene tu un una usted y ya
"""
_HOUSEHOLD = """
android apple celsius christmas easter facebook fahrenheit google instagram internet iphone line maps mastercard natal
navidad pascoa pix telegram visa whatsapp wi fi wifi
"""


def _calendar_and_languages() -> set[str]:
    found: set[str] = set()
    for locale in map(Locale, ("en", "pt", "es")):
        found.update(locale.days["format"]["wide"].values(), locale.months["format"]["wide"].values())
        found.update(locale.languages[code] for code in ("en", "pt", "es", "th"))
    # Without its accent, Portuguese March is a man's name.
    return {fold(word) for word in found} - {"marco", "julio"}


_EVERYDAY = frozenset(words(_ENGLISH + _PORTUGUESE + _SPANISH + _HOUSEHOLD)) | _calendar_and_languages()
DOCTORS = frozenset(words("dr dra doctor doctora doutor doutora prof"))
TITLES = DOCTORS.union(words("mr mrs ms miss sr sra srta senhor senhora senor senora"))


def is_everyday(word: str) -> bool:
    """Whether a folded word is an ordinary one, an initial or a title."""
    return len(word) < 2 or word in TITLES or word in _EVERYDAY or word.removesuffix("s") in _EVERYDAY
