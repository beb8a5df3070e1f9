from . import numerics as numerics
from .api.comparison import compare as compare
from .api.results import Results as Results
from .api.selection import select as select
from .contracts.dataset import Data as Data
from .contracts.dataset import Dataset as Dataset
from .contracts.evaluator import Evaluator as Evaluator
from .contracts.hooks import hookimpl as hookimpl
from .contracts.pool import Pool as Pool
from .contracts.protocol import Draw as Draw
from .contracts.protocol import Protocol as Protocol
from .contracts.protocol import Split as Split
from .contracts.selector import Selector as Selector
from .contracts.types import Array as Array
from .contracts.types import Count as Count
from .contracts.types import Fraction as Fraction
from .contracts.types import Kind as Kind
from .contracts.types import Matrix as Matrix
from .contracts.types import NonNegative as NonNegative
from .contracts.types import Positive as Positive
from .contracts.types import Rows as Rows
from .contracts.types import Task as Task
from .errors import InputError as InputError
from .errors import Skip as Skip
from .feedback import note as note
from .feedback import track as track

__version__: str
