from fastapi import FastAPI

from steward.bot.service.chat.service import ChatService


def create_console(service: ChatService) -> FastAPI:
    return FastAPI(openapi_url=None)
