"""A small OpenID Connect provider on this machine: discovery, the code flow, PKCE and RS256."""

import contextlib
import secrets
import threading
import time
from urllib.parse import urlencode

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from flask import Flask, abort, redirect, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

CLIENT, SECRET = "lockhorn", "invented"


class Provider:
    """It signs in whoever is named. To make it lie, set `false_claims` or `signing_key`."""

    def __init__(self):
        self.key = self.signing_key = RSAKey.generate_key(parameters={"kid": "only"})
        self.false_claims, self.granted = {}, {}
        app = Flask(__name__)
        app.get("/.well-known/openid-configuration")(self.discovery)
        app.get("/keys")(self.keys)
        app.route("/authorize", methods=["GET", "POST"])(self.authorize)
        app.post("/token")(self.token)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.issuer = f"http://127.0.0.1:{self.server.server_port}"
        self.setting = {
            "issuer": self.issuer,
            "client_id": CLIENT,
            "client_secret": SECRET,
            "name": "Example University",
        }

    def discovery(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "jwks_uri": f"{self.issuer}/keys",
            "id_token_signing_alg_values_supported": ["RS256"],
        }

    def keys(self):
        return {"keys": [self.key.as_dict(private=False)]}

    def authorize(self):
        if request.method == "GET":
            return '<form method="post"><input name="sub"><button>Authorize</button></form>'
        code = secrets.token_hex()
        self.granted[code] = request.args.to_dict() | {"sub": request.form["sub"]}
        reply = urlencode({"code": code, "state": request.args["state"]})
        return redirect(f"{request.args['redirect_uri']}?{reply}")

    def token(self):
        asked, client = self.granted.pop(request.form["code"]), request.authorization
        if (
            (client.username, client.password) != (CLIENT, SECRET)
            or request.form["redirect_uri"] != asked["redirect_uri"]
            or create_s256_code_challenge(request.form["code_verifier"]) != asked["code_challenge"]
        ):
            abort(400)
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT, "iat": now, "exp": now + 600}
        claims |= {"sub": asked["sub"], "email": asked["sub"], "nonce": asked["nonce"]}
        header = {"alg": "RS256", "kid": "only"}
        signed = jwt.encode(header, claims | self.false_claims, self.signing_key)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": signed}


@contextlib.contextmanager
def identity_provider():
    provider = Provider()
    threading.Thread(target=provider.server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield provider
    finally:
        provider.server.shutdown()
