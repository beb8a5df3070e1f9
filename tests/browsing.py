"""Opening a report in a browser."""


def opened(browser, path, width=1280, **options):
    """The page, offline. Its ``problems`` list errors, and any attempt to reach the network."""
    viewport = {"width": width, "height": 800}
    page = browser.new_context(offline=True, viewport=viewport, **options).new_page()
    page.set_default_timeout(20_000)
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(error))
    page.on("console", lambda said: said.type == "error" and page.problems.append(said.text))
    page.on("request", lambda sent: sent.url.startswith("http") and page.problems.append(sent.url))
    page.goto(path.as_uri())
    return page
