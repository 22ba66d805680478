"""AWS Signature Version 4 around either client."""

from collections.abc import Callable
from dataclasses import replace

from enricher.engine.clients import Client, Request, Response
from enricher.engine.endpoint import Endpoint
from enricher.engine.errors import UnavailableError
from enricher.errors import UsageError
from enricher.settings import Settings


def signing(endpoint: Endpoint, settings: Settings) -> Callable[[Client], Client]:
    """Wraps a client so that it signs its requests, if a region is set."""
    if not settings.aws_region:
        return lambda client: client
    try:
        import boto3
        from botocore.exceptions import BotoCoreError, ClientError
    except ImportError:
        raise UsageError(
            "Signing requests for AWS needs boto3. Install the `aws` extra, or: pip install boto3"
        ) from None
    from opensearchpy.helpers.signer import AWSV4Signer

    try:
        credentials = boto3.Session().get_credentials()
    except (BotoCoreError, ClientError) as error:
        raise UsageError(f"Cannot load AWS credentials: {error}. Check AWS_PROFILE.") from None
    if credentials is None:
        raise UsageError(
            "ENRICHER_AWS_REGION is set, but no AWS credentials were found. "
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
        )
    # It reads the credentials anew for each request, which renews those of a role in time.
    signer = AWSV4Signer(credentials, settings.aws_region, settings.aws_service)

    def wrap(client: Client) -> Client:
        def send(request: Request) -> Response:
            try:
                headers = signer.sign(request.method, endpoint.url + request.target, request.body)
            # botocore raises a bare RuntimeError for credentials that it renewed in vain.
            except (BotoCoreError, ClientError, RuntimeError) as error:
                said = str(error).strip().rstrip(".")
                raise UnavailableError(
                    f"Cannot renew the AWS credentials: {said}. Sign in again, or check the role."
                ) from None
            return client(replace(request, headers=headers))

        return send

    return wrap
