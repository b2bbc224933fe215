import shutil
import sys

import pytest
from support import twin


@pytest.fixture(scope="session")
def rust(tmp_path_factory):
    """A folder of what the Rust program in `twin/` has just written."""
    folder = tmp_path_factory.mktemp("rust")
    twin("write", folder)
    return folder


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """A Spark that is started once, and listens only on the loopback address."""
    if shutil.which("java") is None:
        pytest.skip("Spark needs Java")
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        environment.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        environment.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session
