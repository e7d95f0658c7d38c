FROM python:3.13-slim

ENV AIDPORTAL_DATA=/data PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1

COPY requirements.txt /tmp/
RUN pip install --requirement /tmp/requirements.txt
COPY . /tmp/source
RUN pip install --no-deps /tmp/source \
    && useradd --uid 1000 --create-home aidportal \
    && install --directory --owner=aidportal --mode=700 /data

USER aidportal
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["aidportal"]
CMD ["serve", "--host", "0.0.0.0"]
