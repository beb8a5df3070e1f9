import albench


@albench.hookimpl
def albench_studies():
    return {}
