package text

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Problem returns a problem as a sentence in the reader's language.
func Problem(ctx context.Context, p *problem.Problem) string {
	english := p.Rule.Format
	// A rule that only the API or a command can break has no translation.
	phrase := Phrase{pt: cmp.Or(problemsInPortuguese[p.Rule], english), en: english}
	sentence := phrase.In(ctx, problemArguments(ctx, p)...) + "."
	if strings.HasPrefix(phrase.format(ctx), "%") {
		// It starts with something that the reader typed, whose letter case must stay.
		return sentence
	}
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + sentence[size:]
}

// problemsInPortuguese translates the errors that a dashboard visitor can get. The English is in each rule's Format.
var problemsInPortuguese = map[*problem.Rule]string{
	problem.NotJSON:         "o JSON tem um erro na linha %d, coluna %d: %s",
	problem.Unreadable:      "não foi possível ler o formulário até o fim",
	problem.TooLarge:        "passa do limite de %d KiB",
	problem.TooDeep:         "tem mais de %d níveis de aninhamento",
	problem.Required:        "preencha este campo",
	problem.WrongType:       "precisa ser um valor JSON do tipo %s",
	problem.TooLong:         "passa do limite de %d caracteres",
	problem.NotPlainText:    "use texto em uma só linha, sem caracteres de controle",
	problem.NotOneOf:        "escolha entre: %s",
	problem.ChallengedAlone: "não pode ser combinado com missed nem com retrying",
	problem.NotWhole:        "use um número inteiro",
	problem.OutOfRange:      "use um número de %v a %v",
	problem.AmbiguousNumber: "%s pode ser lido de dois jeitos; escreva como 1000 ou 1,5",
	problem.BadStatusCode:   "use um código HTTP como 404, ou uma classe como 5xx",
	problem.BadTime:         "use data e hora com o fuso, como 2030-01-31T23:30:00-03:00",
	problem.BadDate:         "use uma data como 2030-01-31",
	problem.BadPeriod:       "o fim do período vem antes do início",
	problem.BadCursor:       "esta página da lista não existe",
	problem.NotFound:        "não há nada neste endereço",
	problem.BadMethod:       "este endereço não aceita %s",
	problem.Internal:        "algo deu errado do nosso lado; se continuar, avise o suporte e cite o código %s",
	problem.CrossOrigin:     "este pedido veio de outro site e foi recusado",
	problem.Overloaded:      "o servidor está ocupado; tente de novo em instantes",
	problem.StorageDown:     "o armazenamento está com falha e nada foi confirmado; tente de novo em instantes",

	problem.WorkspaceSuspended: "a plataforma suspendeu este espaço de trabalho, então isto não pode ser alterado por enquanto",
	problem.EventRateLimited:   "a plataforma limita os eventos deste espaço de trabalho a %v por segundo; tente de novo em %d s",
	problem.Recalled:           "a plataforma recolheu este evento, então ele não pode ser enviado",
	problem.PlatformRecovery:   "a plataforma iniciou este reenvio, e só ela pode cancelá-lo",
	problem.BadMinute:          "use data e hora como 2030-01-31 23:30",
	problem.InFuture:           "não pode estar no futuro",
	problem.BuiltInHasNoBrakes: "o espaço da plataforma não é um cliente, então isto não vale para ele",
	problem.NoSuchWorkspace:    "não existe o espaço de trabalho %q",
	problem.BadSecret:          "um segredo tem de %d a %d caracteres, sem acentos nem quebras de linha",
	problem.NotStandardSecret:  "o Standard Webhooks precisa de um segredo que seja whsec_ seguido de base64",

	problem.UnknownType:    "%q não é um tipo de evento do catálogo",
	problem.UnknownKind:    "%q não é um tipo de objeto do catálogo",
	problem.Mismatch:       "precisa ser %q aqui",
	problem.Reserved:       "este campo só é definido ao excluir o objeto",
	problem.ObjectNotFound: "esse objeto não existe",
	problem.ObjectDeleted:  "esse objeto foi excluído",
	problem.ObjectExists:   "já existe um objeto com este id",

	problem.BadURL:              "este endereço não é válido; escreva como https://loja.example/webhooks",
	problem.SpaceInURL:          "há um espaço ou quebra de linha no meio do endereço; remova-o, ou escreva o espaço como %%20",
	problem.NotHTTPS:            "o endereço precisa começar com https://",
	problem.NotPublic:           "%s não pode ser acessado pela internet; use um endereço público",
	problem.RetypePassword:      "a senha está oculta e o usuário ou o domínio mudou; digite a senha de novo no endereço",
	problem.MarkInPassword:      "a senha parece conter #, / ou ?; escreva # como %%23, / como %%2F e ? como %%3F (ou, se o endereço não tem senha, escreva @ como %%40)",
	problem.MarkEndsURL:         "o endereço termina em %q; remova esse sinal ou, se ele faz parte do endereço, escreva-o como %s",
	problem.PasswordMaskChanged: "a senha oculta foi alterada só em parte; escreva ******** para mantê-la, ou digite a nova inteira",
	problem.HeaderMaskChanged:   "o valor oculto de %s foi alterado só em parte; escreva ******** para mantê-lo, ou digite o novo inteiro",
	problem.EmptyHeader:         "%s está sem valor; escreva o valor depois dos dois-pontos, ou apague a linha",
	problem.NoEventTypes:        "escolha quais eventos enviar",
	problem.BadHeaderName:       "%q não é um nome de cabeçalho válido",
	problem.BadHeaderValue:      "o valor de %s tem uma quebra de linha ou outro caractere de controle",
	problem.BadHeaderLine:       "a linha %d precisa ter a forma Nome: valor",
	problem.ReservedHeader:      "%s é definido pelo Arauto ou pelo HTTP e não pode ser alterado",
	problem.RepeatedHeader:      "%s aparece mais de uma vez",
	problem.RetypeHeader:        "%s não tem um valor salvo; digite o valor",
	problem.TwoAuthorizations:   "use o cabeçalho Authorization ou usuário e senha no endereço, não os dois",
	problem.TooManyHeaders:      "no máximo %d cabeçalhos, somando %d bytes",
	problem.TooManyDestinations: "o limite é de %d destinos",
	problem.DestinationDeleted:  "este destino foi excluído, então nada mais pode ser enviado a ele",
	problem.NoNextSecret:        "não há um próximo segredo preparado",
	problem.NothingToSkip:       "esta entrega já chegou, então não há o que ignorar",
	problem.TestElsewhere:       "um evento de teste só vai para o destino para o qual foi criado",
	problem.NothingSelected:     "selecione de 1 a %d entregas",
	problem.TooManyRecoveries:   "já há %d recuperações em andamento neste destino; espere ou cancele uma",

	problem.PortalLimited:   "isto é gerenciado pela plataforma e não pode ser alterado aqui",
	problem.NotAllowed:      "você não tem permissão para fazer isto",
	problem.WrongPassword:   "e-mail ou senha incorretos",
	problem.NotYourPassword: "esta não é a sua senha atual",
	problem.ShortPassword:   "use pelo menos %d caracteres",
	problem.BadEmail:        "este e-mail não é válido; escreva como nome@loja.example",
	problem.BadTimeZone:     "%q não é um fuso horário; escreva como America/Sao_Paulo",
	problem.Taken:           "%q já está em uso",
	problem.TooManyKeys:     "o limite é de %d chaves; revogue uma antes",
	problem.LinkExpired:     "este link expirou ou já foi usado",
	problem.TooManyTries:    "muitas tentativas; espere %d min e tente de novo",

	problem.BeyondRole:        "o seu papel neste espaço de trabalho não permite isto; peça a um proprietário",
	problem.AlreadyMember:     "%s já faz parte da equipe",
	problem.LastOwner:         "um espaço de trabalho não pode ficar sem proprietário; dê esse papel a outra pessoa antes",
	problem.TeamIsFull:        "o limite é de %d pessoas, contando os convites em aberto",
	problem.InvitationEnded:   "este convite expirou, foi cancelado ou já foi usado; peça um novo",
	problem.SignInToAccept:    "o e-mail convidado já tem uma conta; entre nela para aceitar",
	problem.WrongCode:         "código incorreto; digite os 6 dígitos que o aplicativo mostra agora, e confira o relógio do celular",
	problem.CodeUsed:          "este código já foi usado; espere o aplicativo mostrar o próximo",
	problem.WrongRecoveryCode: "este código de recuperação está errado ou já foi usado",
	problem.TwoFactorIsOn:     "a verificação em duas etapas já está ativada nesta conta",
	problem.StillInTeam:       "saia de todas as equipes antes de excluir a sua conta",
	problem.OwnTwoFactorFirst: "ative a verificação em duas etapas na sua conta antes de exigi-la",

	problem.TooManyConditions: "no máximo %d condições, somando %d KiB; “passa a ser” conta como duas",
	problem.BadFilterField:    "%q não é um campo; escreva o tipo de objeto, um ponto e o nome do campo, como %s; em uma lista, items.*.sku é qualquer item e items.0.sku é o primeiro; um ponto dentro de um nome leva uma barra invertida antes",
	problem.TakesNoValue:      "%s não leva um valor",
	problem.HasNoOrder:        "esta comparação precisa de um número, ou de uma data como 2030-01-31",
	problem.NotANumber:        "%s guarda números; escreva um, ou ponha o texto entre aspas",
	problem.NoSuchField:       "não há um campo %q; escolha um destes: %s",
	problem.NotAnAmount:       "escreva um valor, como 100 ou 19,90",
	problem.TwoTriggersOfKind: "dois desses momentos são sobre a mesma coisa; crie outro destino para o segundo",
	problem.NotYesOrNo:        "%s é sim ou não",
	problem.TooManyDecimals:   "um valor neste campo tem no máximo %d casas decimais",
	problem.AmbiguousAmount:   "%s pode ser um valor inteiro ou em centavos; escreva %s no primeiro caso, ou %s no segundo",

	problem.RetypeSealedURL:       "parte do endereço salvo está oculta; cole o endereço inteiro de novo",
	problem.HeaderForOtherHost:    "o valor salvo de %s só vale para o mesmo domínio; digite-o de novo, ou remova o cabeçalho",
	problem.OAuth2ForOtherHost:    "os tokens só vão para o domínio para o qual foram salvos; digite o segredo do cliente de novo, ou remova o OAuth2",
	problem.BadParamLine:          "a linha %d não é como audience=https://api.example",
	problem.ReservedParam:         "%s tem um campo próprio",
	problem.TooManyParams:         "no máximo %d campos",
	problem.BadPKCS12:             "não foi possível ler aqui um .pfx ou .p12 com o certificado e a chave; converta-o para PEM com: openssl pkcs12 -in cert.pfx -out cert.pem -nodes -legacy",
	problem.WrongPKCS12Password:   "esta senha não abre o arquivo",
	problem.CostlyPKCS12:          "este arquivo pede iterações demais; converta-o para PEM com: openssl pkcs12 -in cert.pfx -out cert.pem -nodes",
	problem.TwoWaysToAuthorize:    "o OAuth2 já envia o cabeçalho Authorization; remova esse cabeçalho, e o usuário e a senha do endereço",
	problem.UserInTokenURL:        "informe o id e o segredo do cliente nos campos próprios, e não no endereço",
	problem.RetypeClientSecret:    "digite o segredo do cliente; o que está salvo só vale para o mesmo domínio",
	problem.SecretMaskChanged:     "o valor oculto foi alterado só em parte; escreva ******** para mantê-lo, ou digite o novo inteiro",
	problem.NoCertificate:         "não há um certificado aqui; ele é um texto que começa com -----BEGIN CERTIFICATE-----",
	problem.NoPrivateKey:          "não há uma chave privada aqui; ela é um texto que começa com -----BEGIN PRIVATE KEY-----",
	problem.LockedPrivateKey:      "esta chave tem senha; remova-a com: openssl pkey -in locked.key -out open.key",
	problem.KeyOfOtherCertificate: "esta chave não é a deste certificado; em uma cadeia, o seu vem primeiro",

	problem.TemplateTooLarge:    "passa do limite de %d KiB",
	problem.UnclosedPlaceholder: "falta fechar %q com }}",
	problem.UnknownPlaceholder:  "%q não é um campo; escolha um em Inserir campo",
	problem.UnknownModifier:     "%q não é um modificador; use money, decimal, date, label, digits, phone, text ou default: palavras",
	problem.UnknownSecret:       "não há senha ou chave chamada %q",
	problem.ModifiedSecret:      "%s não aceita modificador",
	problem.BadSecretName:       "%q não é um nome de letras, números, _ e -",
	problem.BadSecretLine:       "a linha %d não é como chave=valor",
	problem.RetypeSecret:        "não há valor salvo para %s; digite-o",
	problem.ItemOutsideEach:     "%s só pode ser usado dentro de $as",
	problem.NestedEach:          "um $each não pode ficar dentro de outro",
	problem.BadEach:             `uma lista se escreve {"$each":"object.items","$as":…}, sem outras chaves`,
	problem.PlaceholderInKey:    "os campos vão nos valores, e não nos nomes",
	problem.NestedInForm:        "um formulário não tem listas nem objetos",
	problem.BadTemplatePath:     "escreva só o que vem depois do endereço, como /pedidos/[Id], sem #, sem .. e sem %% solto",
	problem.MissedRecipients:    "este destino passou a escrever para pessoas; confira a contagem de novo",
	problem.BadRecipient:        "escolha um só campo, como o telefone do comprador",
	problem.SecretForOtherHost:  "o valor salvo de %s só vale para o mesmo domínio; digite-o de novo",
	problem.NoChatID:            "o endereço do Telegram termina em /sendMessage?chat_id= e o id da conversa",
	problem.TemplateFailed:      "nada pode ser enviado para este evento: %s",
	problem.NeedsRecipient:      "este destino escreve para pessoas, então o teste precisa do seu número ou e-mail",
	problem.HasNoRecipient:      "este destino não escreve mais para pessoas; envie o teste de novo",
	problem.BadOwnPhone:         "escreva o número com o DDD, como (11) 91234-5678",
	problem.BadAnswer:           "isto não é o que foi pedido, que se parece com %s",
	problem.RetypeAnswer:        "cole isto de novo também, porque é guardado junto com o que mudou",
	problem.RecipientKinds:      "escolha eventos de um só assunto, como pedidos",

	problem.KeyIsChanging: "o serviço está em manutenção; tente de novo em instantes",
	problem.NotInBuiltIn:  "o espaço de trabalho da plataforma mantém o nome, e só tem os eventos gerados para ele",
	problem.OperatorsOnly: "só os operadores desta instalação podem fazer isto",
}
