# Copy this file to config.yaml, change the four lines marked CHANGE, and run `blether check`.
#
# Put quotes around a value that starts with # ! * & @ or %. Paths are relative to this file.
# ${NAME} in a value is an environment variable, and ${file:PATH} is a file's text. Any other $ is literal.
# A line that is commented out shows the default, or an example where there is none.

networks:
  - host: irc.example.org # CHANGE: the server
    nick: blether         # CHANGE: the bot's nick
    owner: alice          # CHANGE: who answers for the bot; shown in its real name, and gives no powers
    channels:             # CHANGE: where it talks; ask the channels' operators first
      - "#chat"
      - name: "#games"    # a channel with settings of its own
        ## The password of a channel with mode +k.
        # key: ${GAMES_KEY}
        ## Channels with the same brain share all that they learn. Default: one each, named network/#channel.
        # brain: shared

    ## Default: the host. Default brain names and opt-outs are filed under it, so choose it before the first run.
    # name: example

    ## Who may use the admin commands: accounts or masks. A bare nick is refused, since anyone can take it.
    # admins: ["account:alice", "*!*@user/alice"]

    ## The bot's own account. If the log-in fails, the bot does not go on without it.
    # login:
    #   method: plain                   # plain (SASL), external (SASL with `certificate`) or nickserv
    #   account: blether                # default: the nick
    #   password: ${IRC_PASSWORD}       # for plain and nickserv

    ## Makes this a Twitch network, which needs no host and takes no login or password. See docs/twitch.md.
    # twitch:
    #   client_id: abc123               # of your Twitch application, for `blether login`
    #   client_secret: ${TWITCH_SECRET} # only if that application is a confidential one
    #   token: ${TWITCH_TOKEN}          # a ready access token, in place of `blether login`; it is never renewed
    #   token_file: twitch-tokens.json  # where `blether login` keeps the tokens
    #   auth_url: https://id.twitch.tv/oauth2

    # tls: true                         # the server's certificate is always verified
    # port: 6697                        # 6667 without TLS
    # ca_file: ca.pem                   # the authority to trust, for a server with a private one
    # certificate: blether.pem          # the bot's client certificate
    # certificate_key: blether.key      # its key, if that is in a file of its own
    # password: ${file:bouncer.secret}  # the server's or bouncer's password
    # allow_cleartext_password: false   # true lets a password leave this machine without TLS
    # encoding: utf-8                   # such as latin-1 or cp1251 on older networks
    # send_interval: 2                  # seconds between lines sent
    # timeout: 120                      # seconds of silence before the server counts as dead

## An SQLite file, or a URL such as postgresql://blether:${DB_PASSWORD}@localhost/blether
database: brain.db

# log_level: info       # debug, info, warning or error

## Backups by the running bot, off unless this section is there. Erased lines outlive a forget by interval × keep.
# backups:
#   folder: backups
#   interval: 1d
#   keep: 7

## A Prometheus endpoint, off unless this section is there or says `metrics: true`. It needs the `metrics` extra.
# metrics:
#   host: 127.0.0.1     # the address to listen on
#   port: 9477

## The rest can stand here, on a network or on a channel. The nearest wins, and lists add up.

# prefix: "!"           # what commands start with
# name_first: false     # true: only a line that opens with `blether:`, `blether,` or `@blether` calls it
# language: english     # for word stems and swear words: a name such as german or korean, its ISO code, or none
# model: HuggingFaceTB/SmolLM2-360M-Instruct  # steers replies; a hub name or a folder, with the `neural` extra
# temperature: 1        # 0 to 3: from plain to wild, with ever more of the channel's jokes and rare words
# context: 3            # 1 to 5: how many words the chain looks back
# min_words: 1          # the length that replies aim for: from this
# max_words: 24         # to this, which is at most 80
# chattiness: 0         # 0 to 1: the chance of joining in unasked
# max_chattiness: 0.1   # how far a channel's operators may raise that with !set
# unasked_minutes: 0    # above 0: join in unasked at most this often; with no chattiness, at the next line said
# cooldown: 3           # seconds between answers to one person, whose follow-up waits its turn
# channel_cooldown: 1   # seconds between answers in one channel, which wait their turn; default: a third of cooldown
# learn: true           # false: it talks, and learns nothing from the channel
# links: false          # true lets replies hold URLs
# profanity: false      # true lets it swear; it learns such lines either way
# careful: true         # false lets it improvise on suicide, hatred, violence and deaths too
# crisis_reply: "I'm only a bot. Please call 116 123."  # its answer to talk of suicide or self-harm
# imitation: consent    # whom !imitate may imitate: consent (those who allow it), open (anyone) or off
# retention: forever    # erase lines older than, say, 90d or 1y; channels that share a brain must agree
# ignore: [ubottu, "*!*@bots.example", "account:spam"]  # never learned from, never answered
# block: [voldemort, "snark*"]  # words never learned or said; * stands for the rest of a word
# bridges: [relay]      # relay bots, written as for ignore: their "<name> text" counts as that person's
# speaks_from: [novels, {brain: archive, weight: 0.5}]  # brains that it also speaks from, and never writes to
